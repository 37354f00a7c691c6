from tests.published import publish


def test_trace_puts_a_question_into_the_chat_template(wordscope, tmp_path):
    folder = publish("Qwen2ForCausalLM", tmp_path)
    typed = "<|im_start|>user\ncat 猫<|im_end|>\n<|im_start|>assistant\n"
    chat = wordscope("trace", folder, "cat 猫", "--chat", "--json")
    assert chat == wordscope("trace", folder, typed, "--json")
    (folder / "tokenizer_config.json").unlink()
    assert "no chat template" in wordscope("trace", folder, "cat", "--chat", fails=True)
