"""Unsupervised adaptation of `rnn`, after Henderson et al.: what it believes later teaches it the earlier turns."""

from collections.abc import Sequence
from functools import partial

import jax
import numpy as np
from msgspec import structs

from evodst.core.dialogue import Dialogue
from evodst.core.domain import Domain
from evodst.core.members import flat_domain
from evodst.learning.calls import Fitted, Progress
from evodst.learning.fit_design import RECIPES, beliefs_of, trained
from evodst.learning.fit_parser import parsed_by
from evodst.learning.optimise import Schedule
from evodst.learning.sequences import Lanes, counts_of, lanes_of
from evodst.numeric.arrays import Array
from evodst.trackers import rnn
from evodst.trackers.context import column
from evodst.trackers.design import weights_of

_RECIPE = structs.replace(RECIPES["rnn"], schedule=Schedule(epochs=3, rate=0.003, weight_decay=10.0))


def adapted(
    domain: Domain, dialogues: Sequence[Dialogue], parser: Fitted, tracker: Fitted, seed: int, progress: Progress
) -> Fitted:
    """The tracker, tuned on calls whose labels play no part. `parser` should not have been trained on them."""
    design = rnn.design(tracker.settings)
    lanes = lanes_of(flat_domain(domain), parsed_by("rnn", parser, domain, dialogues), design.advance)
    if not lanes.mask.any():
        return tracker
    progress("adapting the network to the unlabelled calls")
    start = weights_of(design, tracker.tensors)
    beliefs = np.asarray(jax.jit(partial(beliefs_of, design))(start, lanes))
    lanes = lanes._replace(counts=later_beliefs(beliefs, lanes))
    return Fitted(tracker.settings, trained(structs.replace(design, start=start), _RECIPE, lanes, None, seed, progress))


def later_beliefs(beliefs: Array, lanes: Lanes) -> Array:
    """Soft labels: a goal's belief at the end of its stretch, weighted by the entropy of the belief at each step.

    A stretch ends where the goal may change: at `canthelp`, or when a candidate loses its place, as all do at the end
    of a call. The method and the requests keep their own beliefs as labels, which holds them still.
    """
    row, mask = lanes.features[..., 0, :], lanes.mask
    stays = (column(lanes.features, "kept")[1:] >= mask[:-1]).all(axis=-1)
    goes_on = stays & (column(row, "goal")[1:] > 0) & (column(row, "slot_canthelp")[1:] == 0)
    later = beliefs.copy()
    for step in reversed(range(len(goes_on))):
        # Where the user goes on to a value that is not yet a candidate, the later belief says nothing of this step.
        follows = goes_on[step] & ((later[step + 1] * (1 - mask[step])).sum(axis=-1) < 0.5)
        later[step, follows] = later[step + 1, follows]
    own = counts_of(beliefs)
    entropy = -(own * np.log(np.maximum(own, 1e-9))).sum(axis=-1, keepdims=True)
    return entropy * counts_of(later * mask / np.maximum(1 - (later * (1 - mask)).sum(axis=-1, keepdims=True), 0.5))
