from alphasieve.prompts.anonymize import Anonymizer
from alphasieve.prompts.recall import RECALL_TOKENS, recall
from alphasieve.schemas.experiment import Experiment
from alphasieve.schemas.memory import Trace
from alphasieve.tools.strategy.manifest import DataFieldManifest
from tests.loopback.replies import ASSESSMENT, design


def test_a_design_builds_on_an_experiment_its_features_and_its_hypothesis(claude, research):
    (hypothesis,) = ASSESSMENT["hypotheses"]
    first = research().json["experiment"]
    claude.script("designer", design("close > 1000 * open", name="never_trades"))
    assert research().json["status"] == "gate_rejected"
    child = design("close < open", parent="E1", hypothesis=hypothesis, features=[], parameters=[])
    claude.script("designer", child)
    third = research().json["experiment"]

    prompt = claude.asked("designer")[-1].message
    assert "## E1: rsi_bounce (among the best, recent)" in prompt
    _, _, parent = claude.asked("assessor")[-1].message.partition("# Its parent")
    assert f"- Verdict: {first['assessment']['verdict']}" in parent
    assert f"{first['backtest_result']['total_return']:.1%}" in parent
    assert "Rejected: no_signals" in prompt.partition("## E2: never_trades")[2]
    assert f"# Open hypotheses\n\n- {hypothesis}" in prompt
    assert first["id"] not in prompt
    window = first["training_result"]["parameters"]["window"]
    assert third["strategy"]["features"] == {"recovered": f"rsi(close, {window}) > 55"}
    assert (third["parent_id"], third["idea"]["hypothesis"]) == (first["id"], hypothesis)


def test_of_a_long_history_each_kind_is_recalled_within_the_budget(claude, research):
    model = Experiment.model_validate(research().json["experiment"])
    history = [model.but(id=f"id{n}", strategy_name=f"plain{n}", score=0) for n in range(150)]
    history[3] = history[3].but(score=3)
    history[5] = history[5].but(status="gate_rejected_backtest", gate_rejection_reason="no_trades")
    history[7] = history[7].but(idea=model.idea.but(hypothesis="Opening gaps close."))
    history[9] = history[9].but(score=9, assessment=model.assessment.but(verdict="poor"))
    history[148] = history[148].but(strategy_name="huge" * 10_000)
    trace = Trace(scenario=None, trials=None, history=tuple(history))

    memory = recall(trace, "Markets that fade a gap", DataFieldManifest(), str)
    assert {"id3", "id5", "id7", "id149"} <= set(memory.labels.values())
    assert not {"id9", "id148"} & set(memory.labels.values())
    assert list(memory.labels) == [f"E{n + 1}" for n in range(len(memory.experiments))]
    assert sum(map(len, memory.experiments)) < 3 * RECALL_TOKENS


def test_a_long_text_is_cut_after_a_sentence_and_its_names_are_hidden(claude, research):
    model = Experiment.model_validate(research().json["experiment"])
    names = {"Bank of America": "BAC"}
    sight = Anonymizer("banks", ["BAC"], [], in_play=[], nicknames=names, vocabulary=[])
    history = [
        model.but(
            id=f"id{shift}",
            idea=model.idea.but(hypothesis=text),
            assessment=model.assessment.but(observations=[text]),
        )
        for shift in (0, 1, 2)
        for text in ["so " * 2 * shift + "It is Bank of America. " * 60]
    ]
    memory = recall(
        Trace(scenario=None, trials=None, history=history), "", DataFieldManifest(), sight.hide
    )
    shown = "".join(memory.experiments)
    assert shown.count("ASSET1.\n") + shown.endswith("ASSET1.") >= 3
    assert "..." not in shown
    assert "Bank" not in shown
