"""Chat templates, sampling and writing one token at a time, held to the transformers library."""

import json
import shutil
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
import torch

from explorer import model as ws
from explorer.model.analyses.inputs import Inputs
from explorer.model.networks.incremental import IncrementalDecoder
from explorer.model.networks.inference import write_on
from explorer.model.networks.pretrained import chat
from explorer.model.networks.pretrained.byte_tokens import with_whole_characters
from explorer.model.networks.pretrained.chat import ChatConfig, read_chat_config
from explorer.model.networks.prompts import chat_prompt, token_names
from explorer.model.networks.sampling import Sampling, distribution, random_number
from explorer.model.project.demos import demo_path
from explorer.model.project.entries import NETWORK
from tests.published import CHAT_TEMPLATE, publish, reference, run_reference, write_json

QUESTION = " cat <b> & 苹果？\n"
LIKE_QWEN3 = r"""
{%- if tools %}{{- tools | tojson }}{%- endif %}
{%- set seen = namespace(question=-1) %}
{%- for turn in messages[::-1] %}
    {%- if turn.role == "user" and not turn.content.startswith("<tool>") %}
        {%- set seen.question = messages | length - loop.index %}
        {%- break %}
    {%- endif %}
{%- endfor %}
{%- for turn in messages %}
    {{- "<|im_start|>" ~ turn.role ~ "\n" ~ turn.content.split("</think>")[-1] ~ eos_token ~ "\n" }}
{%- endfor %}
{%- if add_generation_prompt and seen.question == 0 %}
    {{- "<|im_start|>assistant\n" }}
    {%- if enable_thinking is defined and not enable_thinking %}<think></think>{%- endif %}
{%- endif %}
"""
LIKE_LLAMA3 = """{{ bos_token }}
{% if strftime_now is defined %}
    {% set year = strftime_now("%Y") %}
{% endif %}
{% if tools is not none %}{{ raise_exception("No tools") }}{% endif %}
Year: {{ year }} {{ messages[0] | tojson(indent=2) }}
{% for turn in messages %}
    {% generation %}<|im_start|>{{ turn["content"] | trim }}{% endgeneration %}
{% endfor %}
"""


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    return ws.run(ws.load_network(publish("LlamaForCausalLM", tmp_path_factory.mktemp("llama"))))


@pytest.fixture
def copy(llama, tmp_path):
    return replace(llama, folder=shutil.copytree(llama.folder, tmp_path / "copy"))


def answer(network, **settings):
    return ws.run(ws.analyse(ws.GenerationAnalysis(**settings), network))


def ids_of(result):
    return [draw.token.id for draw in result.draws]


def library_prompt(folder, question, **options):
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(folder).apply_chat_template(
        [{"role": "user", "content": question}], add_generation_prompt=True, **options
    )


def assert_prompt_as_the_library(network):
    config = read_chat_config(network)
    text = library_prompt(network.folder, QUESTION, tokenize=False)
    assert ws.run(config.render(QUESTION)) == text
    ids = library_prompt(network.folder, QUESTION, return_dict=False)
    assert ws.run(chat_prompt(network, config, QUESTION)).ids.tolist() == ids


@pytest.mark.parametrize("form", ["string", "list", "file"])
def test_a_template_gives_the_librarys_text_and_tokens(copy, form):
    path = copy.folder / "tokenizer_config.json"
    listed = [{"name": "tools", "template": "x"}, {"name": "default", "template": LIKE_QWEN3}]
    stated = {"chat_template": listed if form == "list" else CHAT_TEMPLATE}
    write_json(path, json.loads(path.read_text()) | stated)
    if form == "file":
        (copy.folder / "chat_template.jinja").write_text(LIKE_LLAMA3)
    assert_prompt_as_the_library(copy)


@pytest.mark.slow
def test_smollm2s_template_and_answer(public_data):
    if not (folder := public_data / "models/SmolLM2-135M-Instruct").is_dir():
        pytest.skip("the model is not in the data folder")
    network = ws.run(ws.load_network(folder))
    assert_prompt_as_the_library(network)
    found = answer(network, question="What is the capital of France?", temperature=0, length=8)
    assert "Paris" in found["text"].text


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        (
            "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
            "finish",
        ),
        ("{{ 9 ** (9 ** 9) }}", "finish"),
        ("{{ 'a' * 10 ** 10 }}", "too large"),
        ("{% for a in range(99999) %}word {% endfor %}", "too large"),
        ("{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}", "calls itself"),
        ("{{ messages.append(1) }}", "unsafe"),
        ("{{ raise_exception('A system message is needed.') }}", "message is needed. Without"),
        ("{% if %}", "Expected an expression"),
        ("{# nothing #}", "no text"),
    ],
)
def test_a_faulty_template_ends_in_an_error_that_names_the_cause(template, cause, monkeypatch):
    if cause == "finish":
        monkeypatch.setattr(chat, "_MOST_SECONDS", 0.2)
    with pytest.raises(ws.WordscopeError, match=cause):
        ws.run(ChatConfig(frozenset(), template=template).render("cat"))


def test_a_templates_process_that_never_ends_is_given_up(tmp_path, monkeypatch):
    (tmp_path / "stuck.py").write_text("import time; time.sleep(600)")
    monkeypatch.setattr(chat.jinja_process, "__file__", str(tmp_path / "stuck.py"))
    monkeypatch.setattr(chat, "_START_SECONDS", 0)
    monkeypatch.setattr(chat, "_MOST_SECONDS", 0.2)
    with pytest.raises(ws.WordscopeError, match="does not finish"):
        ws.run(ChatConfig(frozenset(), template="cat").render("cat"))


def test_the_models_settings_are_the_defaults_where_they_are_sensible(copy):
    assert read_chat_config(copy).sampling == (0.7, 20, 0.8)
    assert read_chat_config(copy).end_tokens == {0, 2}
    path = copy.folder / "generation_config.json"
    write_json(path, {"do_sample": True, "temperature": 0.6, "top_k": 1, "top_p": "high"})
    assert read_chat_config(copy).sampling == Sampling(temperature=0.6)
    assert read_chat_config(copy).end_tokens == {2}
    write_json(path, {"temperature": 0.6})
    assert read_chat_config(copy).sampling == Sampling()


@pytest.mark.parametrize(
    "sampling",
    [(1, 0, 1), (0.7, 50, 0.9), (2.5, 0, 0.6), (0.3, 5, 1), (1.5, 1000, 0), (3, 7, 0.99)],
)
def test_sampling_is_that_of_the_librarys_processors(sampling):
    import transformers

    temperature, top_k, top_p = sampling
    logits = np.random.default_rng(0).normal(0, 3, 300)
    logits[logits.argsort()[-6]] = np.sort(logits)[-5]  # a tie at the fifth place
    scores = torch.tensor(logits[None])
    scores = transformers.TemperatureLogitsWarper(float(temperature))(None, scores)
    found = distribution(logits, Sampling(*sampling))
    assert found.probabilities == pytest.approx(scores.softmax(1)[0, found.ids].numpy())
    scores = transformers.TopKLogitsWarper(top_k or 300)(None, scores)
    assert found.within_top_k == scores.isfinite().sum()
    wanted = transformers.TopPLogitsWarper(top_p)(None, scores).softmax(1)[0].numpy()
    kept = found.ids[: len(found.edges) - 1]
    assert set(kept) == set(np.flatnonzero(wanted))
    assert np.diff(found.edges) == pytest.approx(wanted[kept])


def test_tokens_are_drawn_as_often_as_they_are_likely():
    found = distribution(np.log([0.2, 0.5, 0.3]), Sampling(1, 0, 1))
    drawn = [found.ids[found.draw(random_number(1, step))] for step in range(3000)]
    assert np.bincount(drawn) / 3000 == pytest.approx([0.2, 0.5, 0.3], abs=0.03)
    assert (found.draw(0), found.draw(np.nextafter(1, 0))) == (0, 2)


def test_every_step_has_the_librarys_logits_also_after_a_pick(llama):
    plain = answer(llama, question="cat dog", length=12)
    settings = ws.GenerationAnalysis(question="cat dog").picking(3, 30)
    picked = ws.run(ws.analyse(settings, llama))
    assert ids_of(picked)[:4] == [*ids_of(plain)[:3], plain.draws[3].candidates[30].id]
    assert picked["picked"].text != picked["drawn"].text and picked["drawn"].text.endswith("…")
    outcomes = picked["candidates"].to_dict()["Outcome"]
    assert outcomes[30] == "picked by hand" and outcomes[plain.draws[3].drawn] == "drawn"
    assert outcomes[19:21] == ["cut by top-p", "cut by top-k"]
    prompt = library_prompt(llama.folder, "cat dog", return_dict=False)
    logits = run_reference(reference(llama.folder), prompt + ids_of(picked)).logits[0]
    for draw, wanted in zip(picked.draws, logits[len(prompt) - 1 :], strict=False):
        ours = [draw.candidates[rank].logit for rank in range(10)]
        assert ours == pytest.approx(wanted.topk(10).values.tolist(), abs=1e-4)


def test_the_table_of_candidates_passes_a_pencil_check(llama):
    result = answer(llama, question="cat", temperature=2, top_k=7, top_p=0.6)
    table, kept = result["candidates"].to_dict(), result.draws[0].within_top_p
    p, by_k, by_p = (np.array(table[n]) for n in ("Probability", "After top-k", "After top-p"))
    assert by_k[:7] == pytest.approx(p[:7] / p[:7].sum()) and not by_k[7:].any()
    assert by_k[: kept - 1].sum() < 0.6 <= by_k[:kept].sum()
    assert by_p[:kept] == pytest.approx(by_k[:kept] / by_k[:kept].sum())
    assert all(f"{x:.3f}" in result["summary"].text for x in (p[:7].sum(), by_k[:kept].sum()))


def test_a_chat_model_stops_at_its_end_token_and_says_so(copy):
    plain = {"question": "cat dog", "template": False, "temperature": 0, "length": 5}
    first = ids_of(answer(copy, **plain))[0]
    assert ws.run(write_on(copy, "cat dog", 5, 0, 1))
    write_json(copy.folder / "generation_config.json", {"eos_token_id": [first]})
    assert ws.run(write_on(copy, "cat dog", 5, 0, 1)) == ""
    assert ws.run(ws.predict(copy, ["cat dog"])) == [""]
    assert "ended at once" in answer(copy, **plain).cautions[0]


def test_a_part_of_a_character_is_named_by_its_bytes():
    assert with_whole_characters(["‹E4 B8›", "‹BB›a"]) == ["主¹⁻²⁄₃", "主³⁄₃a"]


def test_only_a_new_step_costs_a_pass_even_after_a_cancel(llama, monkeypatch):
    fed, feed = [], IncrementalDecoder.feed
    monkeypatch.setattr(
        IncrementalDecoder, "feed", lambda self, ids: fed.extend(ids) or feed(self, ids)
    )
    monkeypatch.setattr("explorer.model.base.progress.Ticker.due", lambda _self: True)
    inputs, settings = Inputs(items={NETWORK: llama}), ws.GenerationAnalysis(length=9)
    with closing(settings.run(inputs)) as work:
        report = next(report for report in work if getattr(report, "length", 0) == 4)
    fed.clear()
    whole = ws.run(settings.run(inputs))
    assert whole["answer"].tokens[0] == report.parts["answer"].tokens[0] and len(fed) == 5
    assert ws.run(replace(settings, step=2).run(inputs)).step == 2 and len(fed) == 5


def test_an_answer_stops_at_an_end_token_or_at_the_last_position(copy):
    ids = ids_of(answer(copy, length=6))
    write_json(copy.folder / "generation_config.json", {"eos_token_id": [9999, ids[3]]})
    ended = answer(copy, length=50, temperature=0.7, top_k=20, top_p=0.8)
    assert ids_of(ended) == ids[: ids.index(ids[3]) + 1] and ended.is_finished
    write_json(copy.folder / "generation_config.json", {"eos_token_id": 9999})
    full = answer(copy, question="苹" * 83, template=False, length=50)
    assert len(full["prompt"].tokens) + len(full.draws) == 257 and "256" in full.cautions[0]


def test_bytes_are_shown_as_the_characters_that_they_are_part_of(llama):
    tokens, ids = llama.source.read("cat 苹果")
    assert token_names(llama, ids) == tokens and tokens[-1] == "果³⁄₃"
    assert token_names(llama, ids[:-1])[-3:] == ["苹³⁄₃", "‹E6›", "‹9E›"]


@pytest.mark.parametrize("demo", ["characters", "replay-lstm", "transformer"])
def test_a_network_trained_here_writes_what_its_trace_predicts(demo):
    network = ws.run(ws.load_network(demo_path(demo)))
    found = answer(network, temperature=0, length=4)
    traced = ws.trace(network, found.chosen["question"])
    assert ids_of(found)[0] == traced.outputs[-1] != network.source.end
    assert not found.has_template


def test_a_transformer_trained_here_writes_past_its_last_position():
    network = ws.run(ws.load_network(demo_path("transformer")))
    sentence = "the king went to the garden and then "
    long, short = (answer(network, question=sentence * times, length=3) for times in (3, 2))
    assert network.max_positions == 16 and ids_of(long) == ids_of(short)
