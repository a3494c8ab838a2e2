"""The features that the `evo` tracker reads, for the turn, for each slot in play and for each of its values.

None names a slot or a value, unless the model was trained for this domain. Words are masked where they do.
"""

import math
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import islice
from typing import Any

from evodst.core.acts import ActHypothesis, Pair, pairs_of
from evodst.core.dialogue import Batch, Turn, probabilities
from evodst.core.domain import DONTCARE, NAME_SLOT, Domain, Slot
from evodst.core.evidence import METHOD, MISSED, Clues, Context, Evidence, Features, Key, RowClues
from evodst.core.support import Support, support_of
from evodst.numeric.arrays import Params
from evodst.numeric.hashing import NAMED, worded
from evodst.parsing.clue_table import FAINT, ClueTable
from evodst.parsing.combine import averaged
from evodst.parsing.lexicon import Hearing, LexiconParser
from evodst.parsing.mentions import Mention, closeness, gather
from evodst.parsing.phrase_mining import with_synonyms
from evodst.parsing.prompt_clues import add_acts, add_echoes
from evodst.parsing.roles import role_of
from evodst.parsing.standing import Standing
from evodst.parsing.tuples import TupleClassifiers, n_best, observe
from evodst.parsing.vectors import english_vectors
from evodst.parsing.wording import Wording

FEATURES_VERSION = {"evo clues": 1}

_GIVEN_SHARE = 0.15
_MAX_RIVALS = 6
_SHORT_LIST = 3
SLOT_SIZES = (NAMED["slot size"], NAMED["slot is small"])


class ClueParser:
    def __init__(self, domain: Domain, settings: Mapping[str, Any], tensors: Params) -> None:
        self.domain = domain
        self.lexicon = LexiconParser(with_synonyms(domain, settings.get("synonyms", {})), english_vectors())
        self.wording = Wording()
        self.is_tied = settings.get("tied", False)
        self.has_joint = settings.get("joint", False)
        self.echoes = settings.get("echoes", {})
        self.tuples_share = settings.get("tuples_share", 0.0)
        self.classifiers = TupleClassifiers(domain, settings, tensors) if "tuples" in settings else None
        self._slot_features = {name: self._describe(slot) for name, slot in domain.slots.items()}

    def parse(self, context: Context, turn: Turn) -> tuple[Context, Evidence]:
        context, hearing = self.lexicon.hear(context, turn)
        learned = None
        if self.classifiers and turn.user:
            learned = n_best(self.classifiers.classify(observe(turn, hearing)))
        return context, self._evidence(context, turn, hearing, learned)

    def _evidence(
        self, context: Context, turn: Turn, hearing: Hearing, learned: Sequence[ActHypothesis] | None
    ) -> Evidence:
        """`learned` holds the tuple classifiers' hypotheses, if the model has any."""
        domain, acts = self.domain, hearing.situation.acts
        sources = {"rule": support_of(domain, acts, hearing.hypotheses)}
        if learned is not None:
            sources["tuples"] = support_of(domain, acts, learned)
        if turn.slu:
            sources["slu"] = support_of(domain, acts, turn.slu)
        heard = averaged(hearing.hypotheses, learned or (), self.tuples_share)
        hypotheses = averaged(heard, turn.slu, _GIVEN_SHARE if learned else 0.5)
        prior = support_of(domain, acts, hypotheses) if len(sources) > 1 else sources["rule"]

        table = ClueTable(prior)
        mentions = gather(hearing)
        ranks = {mention.rank for mention in mentions.values()}
        standings = {rank: Standing(hearing, rank, turn.user[rank].words) for rank in ranks}
        for pair, mention in mentions.items():
            features = table.value(("goal", pair[0]), pair[1], mention.strength)
            self._mention(features, pair, mention, hearing)
            features.update(standings[mention.rank].features(pair[0], mention))
        quotes = {pair: mention.words(hearing) for pair, mention in mentions.items()}
        if turn.batch:
            self._batch(table, turn.batch)
        for name, support in sources.items():
            table.add_support(name, support)
        add_acts(table, domain, turn, hearing, context.offer_age)
        self._topics(table, hearing)
        if self.echoes:
            add_echoes(table, domain, turn.system, hearing.situation, self.echoes)
        if self.has_joint:
            for method in ("byconstraints", "byalternatives"):  # A garbled turn may show either.
                table.value(METHOD, method, FAINT)
        rows = table.finish()
        self._finish_rows(rows, prior, hearing)
        if self.has_joint:
            rows[MISSED] = _missed(prior, hearing)
        clues = Clues(self._turn(turn, hearing, context.now), rows)
        return Evidence(acts, hypotheses, quotes, clues, hearing.rejected, hearing.is_sensitive)

    def _describe(self, slot: Slot) -> Features:
        meanings = self.lexicon.sentences.meanings
        facts = {
            f"slot is {slot.type}": 1.0,
            "slot size": math.log1p(min(len(slot.values), 500)) / 4,
            "slot is small": len(slot.values) < 8 and slot.type == "list",
            "slot counts heads": slot.name in meanings.head_counts,
            "slot holds actions": slot.name in meanings.actions,
            "slot is byname": slot.name == NAME_SLOT,
            "slot holds names": not {"name", "title"}.isdisjoint(meanings.names[slot.name]),
            f"slot direction {meanings.directions[slot.name]}": 1.0,
        }
        return {NAMED[name]: float(weight) for name, weight in facts.items() if weight}

    def _mention(self, features: Features, pair: Pair, mention: Mention, hearing: Hearing) -> None:
        slot = pair[0]
        span, sentence = mention.span, hearing.readings[mention.rank].sentence
        likeness, meanings = span.likeness, self.lexicon.sentences.meanings
        words = sentence.said.words[span.start : span.end]
        for name, mass in mention.masses.items():
            features[NAMED[name]], features[NAMED["root " + name]] = min(1.0, mass), min(1.0, mass) ** 0.25
        kind = closeness(likeness)
        rarest = max(meanings.vectors.ranks.get(word, 60000) for word in words) if meanings.vectors else 0
        features[NAMED[f"best {kind}, rank {min(mention.first_rank.bit_length(), 3)}"]] = 1.0
        features[NAMED[f"best {kind}, spelling"]] = 3 * (1 - likeness.spelling)
        features[NAMED[f"best {kind}, sound"]] = 2 * (1 - likeness.sound)
        features[NAMED[f"best {kind}, rarity {min(4, (rarest // 400).bit_length() // 2)}"]] = 1.0
        features[NAMED[f"letters {min(sum(map(len, words)), 12) // 2}"]] = 1.0
        features[NAMED["share of list"]] = mention.count / len(hearing.readings)
        features[NAMED["share of sentence"]] = len(words) / len(sentence.said.words)
        if span.odds:
            suits = span.slots()[slot]
            features[NAMED["suits its type"]], features[NAMED["share of readings"]] = suits, span.share_of(pair)
        if pair[1] in hearing.situation.held.get(slot, ()):
            features[NAMED["said before"]] = 1.0
        if likeness.score < 1 and "<name>" in sentence.masked[span.start : span.end]:
            features[NAMED["is a slot's name"]] = 1.0
        if span.is_ordinary:
            features[NAMED["ordinary"]] = 1.0

        role = role_of(span, slot, sentence, hearing.situation, meanings)
        features[NAMED["related before"]], features[NAMED["related after"]] = role.before, role.after
        features[NAMED[f"direction {span.direction}, agreement {role.agreement}"]] = 1.0
        if role.counts_other:
            features[NAMED["counts something else"]] = 1.0
        others = [other for other in islice(span.slots(), _MAX_RIVALS) if other != slot]
        rivals = [role_of(span, other, sentence, hearing.situation, meanings) for other in others]
        if rivals:
            features[NAMED["has rivals"]] = 1.0
            features[NAMED["lead in fit"]] = max(-2.0, min(2.0, role.fit - max(rival.fit for rival in rivals)))
            features[NAMED["lead before"]] = 2 * (role.before - max(rival.before for rival in rivals))
            features[NAMED["lead after"]] = 2 * (role.after - max(rival.after for rival in rivals))
            if any(other in hearing.situation.asked for other in others):
                features[NAMED["rival asked"]] = 1.0
        tag = f"{meanings.types[slot]} {meanings.directions[slot]}" if rivals or span.odds else ""
        features.update(self.wording.around(sentence, span.start, span.end, "value", tag))

    def _batch(self, table: ClueTable, batch: Batch) -> None:
        sentences = self.lexicon.sentences
        masses: dict[tuple[Pair, str], float] = {}
        for hypothesis, p in zip(batch.hypotheses, probabilities(batch.hypotheses), strict=True):
            spans = [span for span in sentences.read(hypothesis.text).spans if not span.is_covered]
            for key in {
                (pair, "exact" if s.likeness.score == 1 else "near") for s in spans for pair in s.likeness.pairs
            }:
                masses[key] = masses.get(key, 0.0) + p
        for position in batch.network:
            for word, p in position.items():
                for span in sentences.read(word).spans if p > 1e-7 else ():
                    if span.likeness.score == 1 or (span.likeness.kind == "part" and p > 1e-3):
                        for pair in span.likeness.pairs:
                            key = (pair, "network part" if span.likeness.kind == "part" else "network")
                            masses[key] = min(1.0, masses.get(key, 0.0) + p)
        for ((slot, value), kind), mass in sorted(masses.items()):
            features = table.value(("goal", slot), value, mass**0.5 * (0.8 if kind in ("exact", "network") else 0.1))
            features[NAMED[f"batch {kind}"]], features[NAMED[f"root batch {kind}"]] = mass, mass**0.2

    def _topics(self, table: ClueTable, hearing: Hearing) -> None:
        """Where a slot or requestable is named, the words around tell whether it is asked for or waved away."""
        slots, requestable = self.domain.slots, self.domain.requestable
        seen: set[Key] = set()
        for reading, p in zip(hearing.readings, hearing.weights, strict=True):
            sentence = reading.sentence
            waves_away = any(cue.name in ("dontcare", "any") for cue in sentence.cues)
            for topic in sentence.topics if p > FAINT else ():
                for place, (name, sure) in enumerate(topic.names.items()):
                    targets: list[tuple[Key, Features]] = []
                    if name in slots and waves_away and slots[name].dontcare:
                        table.value(("goal", name), DONTCARE, 0.1 * p)
                    if name in slots and table.has(("goal", name)):
                        targets.append((("goal", name), table.row(("goal", name))))
                    if name in requestable:
                        targets.append((("requested", name), table.value(("requested", name), name, p * sure)))
                    for key, features in targets:
                        features[NAMED["named"]] = min(1.0, features.get(NAMED["named"], 0.0) + p * sure)
                        if key not in seen:
                            seen.add(key)
                            features[NAMED["named surely"]], features[NAMED["named first"]] = sure, float(place == 0)
                            features.update(self.wording.around(sentence, topic.start, topic.end, "name"))

    def _finish_rows(self, rows: dict[Key, RowClues], prior: Support, hearing: Hearing) -> None:
        informed: dict[str, float] = {}
        for (slot, _), p in prior.plus.items():
            informed[slot] = informed.get(slot, 0.0) + p
        total, situation = sum(informed.values()), hearing.situation
        for (component, name), row in rows.items():
            if component == "goal" and self.domain.slots[name].type in ("digits", "text"):
                rows[component, name] = RowClues({}, {}, row.plus, row.plus, row.minus, is_learned=False)
                continue
            features = row.features
            features[NAMED[f"row of {component}"]] = 1.0
            # Section 5.3 leaves dependence between slots open. These two carry it.
            features[NAMED["other slots informed"]] = min(2.0, total - informed.get(name, 0.0))
            if situation.asked and name not in situation.asked:
                features[NAMED["other slot asked"]] = 1.0
            if component == "goal":
                features.update(self._slot_features[name])
                if hearing.questioned:
                    likeness, best = hearing.questioned.get(name, 0.0), max(hearing.questioned.values())
                    features[NAMED["sounds asked"]], features[NAMED["another sounds asked"]] = likeness, best - likeness
            elif name in self.domain.slots:
                features[NAMED["request of a slot"]] = 1.0
                features[NAMED["request of a slot discussed"]] = float(name in situation.discussed)
            if self.is_tied:
                features[worded(f"the {component} {name}", is_word=False)] = 1.0
            for value, own in row.values.items():
                if component == "method" or value == DONTCARE or (value in ("true", "false") and component == "goal"):
                    own[NAMED[f"is {value}"]] = 1.0
                if self.is_tied:
                    own[worded(f"the {name} {value}")] = 1.0

    def _turn(self, turn: Turn, hearing: Hearing, now: datetime | None) -> Features:
        weights = hearing.weights
        features = self.wording.overall(hearing)
        if len(weights) > 1 and hearing.situation.asked:
            features.update(self.wording.down_the_list(hearing))
        if turn.system and not turn.system_acts:
            features.update(self.wording.of_prompt(self.lexicon.sentences.read(turn.system, now, True)))
        for act in hearing.situation.acts:
            features[worded(f"system {act.act}", is_word=False)] = 1.0
        facts: dict[str, float] = {"turn": 1.0, "no system acts": not turn.system_acts, "has batch": bool(turn.batch)}
        facts["has slu"], facts["nothing filled"] = bool(turn.slu), not hearing.situation.held
        facts["several confirmed"] = len(pairs_of(hearing.situation.acts, "expl-conf")) > 1
        if turn.user:
            top = turn.user[0]
            source = "list" if len(weights) > 1 else "typed" if top.text != top.text.lower() else "single"
            facts[f"{source}, {'unscored' if top.score is None else 'scored'}"] = 1.0
            facts[f"{source}, doubt"] = 1 - weights[0]
            if top.score is not None and 1 < len(weights) <= _SHORT_LIST:
                facts["short list"], facts["short list, doubt"] = 1.0, 1 - weights[0]
            facts["entropy"] = -sum(p * math.log(p) for p in weights if p > 0) / 2
            facts[f"length {min(5, len(hearing.readings[0].sentence.said.words).bit_length())}"] = 1.0
        for name, weight in facts.items():
            if weight:
                features[NAMED[name]] = float(weight)
        return features


def _missed(prior: Support, hearing: Hearing) -> RowClues:
    """What hints that the user gave a value, and the recogniser lost it."""
    situation, informed = hearing.situation, {slot for (slot, _), p in prior.plus.items() if p > 0.3}
    facts = {
        "row of missed": 1.0,
        "informed": min(2.0, sum(prior.plus.values())),
        "requested": min(1.0, sum(prior.requested.values())),
        "left unanswered": float(not informed.issuperset(situation.asked)),
        f"slots held {min(4, len(situation.held))}": 1.0,
    }
    value = MISSED[1]
    return RowClues(
        {NAMED[name]: weight for name, weight in facts.items()}, {}, {value: 1.0}, {value: 0.03}, {value: 0.05}
    )
