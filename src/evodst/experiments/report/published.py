"""The papers' own figures, under our names for their trackers and parsers."""

# Yu et al. 2015.

MERITS = {
    "rule": (False, True, True),
    "generative": (False, False, False),
    "discriminative": (True, True, False),
    "mixed": (True, True, True),
}
"""Table 1: accuracy, efficiency and generalisation."""

GROWN_PARSERS = {
    "seed and DSTC2": ("Seed-train", 0.858, 0.764, 0.808, 1.734),
    "simulated": ("Simul-train", 0.870, 0.799, 0.833, 1.483),
    "rescored": ("+ rescoring", 0.871, 0.801, 0.834, 1.483),
    "in-domain": ("Real-train", 0.914, 0.818, 0.863, 1.060),
}
"""Table 2: the row's name, precision, recall, F and ICE."""

SIX_PARSERS = {
    "original": ("Original", 0.852, 0.797, 0.824, 1.719),
    "train 25": ("Train, 25", 0.863, 0.811, 0.836, 1.441),
    "train 50": ("Train, 50", 0.862, 0.813, 0.837, 1.425),
    "combined 25": ("Combined, 25", 0.870, 0.801, 0.834, 1.241),
    "combined 50": ("Combined, 50", 0.869, 0.803, 0.835, 1.235),
    "transcript 50": ("Transcript, 50", 0.956, 0.877, 0.915, 0.893),
}
"""Table 3, in the columns of Table 2."""

Rows = dict[str, tuple[str, float, float]]
"""The row's name, joint accuracy and L2."""

SIX_FEATURES_ON_DSTC2: Rows = {
    "maxconf+parser": ("MaxConf", 0.668, 0.647),
    "hwu+parser": ("HWU", 0.720, 0.445),
    "dnn-six": ("DNN", 0.719, 0.469),
    "maxent": ("MaxEnt", 0.710, 0.431),
    "cmbp-int": ("CMBP", 0.756, 0.370),
    "rpn": ("RPN", 0.758, 0.370),
}
SIX_FEATURES_ON_DSTC3: Rows = {
    "maxconf+parser": ("MaxConf", 0.548, 0.861),
    "hwu+parser": ("HWU", 0.594, 0.570),
    "dnn-six": ("DNN", 0.628, 0.556),
    "maxent": ("MaxEnt", 0.607, 0.563),
    "cmbp-int": ("CMBP", 0.628, 0.546),
    "rpn": ("RPN", 0.644, 0.542),
}
BEST_BASELINE = "best baseline"
BEST_ON_DSTC2: Rows = {
    BEST_BASELINE: ("Baseline", 0.719, 0.464),
    "lambdamart": ("Williams", 0.784, 0.735),
    "rnn": ("Henderson et al.", 0.768, 0.346),
    "dnn": ("Sun et al.", 0.750, 0.416),
    "cmbp": ("Real CMBP", 0.762, 0.436),
    "rpn": ("RPN", 0.756, 0.372),
}
BEST_ON_DSTC3: Rows = {
    BEST_BASELINE: ("Baseline", 0.575, 0.691),
    "rnn": ("Henderson et al.", 0.646, 0.538),
    "rnn+adapted": ("Henderson et al.", 0.646, 0.538),
    "kadlec": ("Kadlec et al.", 0.630, 0.627),
    "cmbp-int": ("Int CMBP", 0.610, 0.556),
    "cmbp": ("Real CMBP", 0.634, 0.579),
    "rpn": ("RPN", 0.650, 0.538),
}

# Henderson et al. 2014.

SLOT_SIZES: dict[str, tuple[int | None, int | None]] = {
    "type": (1, 3),
    "area": (5, 15),
    "food": (91, 28),
    "name": (113, 163),
    "pricerange": (3, 4),
    "near": (None, 52),
    "hastv": (None, 2),
    "hasinternet": (None, 2),
    "childrenallowed": (None, 2),
}
"""Table 1: values in training and in test."""

CORPORA = {"dstc2": (3235, 0.411, 0.281, 0.743), "dstc3": (2275, 0.165, 0.315, 0.781)}
"""Table 2: calls, goal changes, word error rate and the parser's F."""

ENTRIES = {
    "maxconf": ("team 0, entry 0", (0.555, 0.860, 0.000), (0.922, 0.154, 0.000), (0.778, 0.393, 0.000)),
    "focus": ("team 0, entry 1", (0.556, 0.750, 0.000), (0.908, 0.134, 0.000), (0.761, 0.435, 0.000)),
    "hwu": ("team 0, entry 2", (0.575, 0.744, 0.000), (0.966, 0.067, 0.000), (0.698, 0.562, 0.000)),
    "hwu-original": ("team 0, entry 3", (0.567, 0.691, 0.000), (0.967, 0.062, 0.000), (0.767, 0.417, 0.000)),
    "rnn": ("team 3, entry 0", (0.646, 0.538, 0.169), (0.966, 0.061, 0.434), (0.943, 0.091, 0.441)),
    "kadlec": ("team 4, entry 0", (0.630, 0.627, 0.072), (0.853, 0.272, 0.255), (0.923, 0.136, 0.355)),
    "cmbp-int": ("team 5, entry 0", (0.610, 0.556, 0.258), (0.968, 0.091, 0.258), (0.945, 0.090, 0.471)),
}
"""Appendix A: accuracy, L2 and ROC of the joint goal, the method and the requests. The teams are anonymous there, but
these three entries have the accuracy and L2 of named rows in Table 6 of Yu et al."""
