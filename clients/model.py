"""The language model: fetched, written in llama.cpp's format and quantised."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import gguf
import huggingface_hub
import ml_dtypes
import numpy as np
import safetensors

from bench.harness.launch import Array
from bench.harness.process import output_of
from clients.root import DATA, in_root

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
MODEL = DATA / "SmolLM2-135M-Instruct-Q4_0.gguf"


def _write_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _write_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> None:
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    vocabulary = gguf.BpeVocab(folder)
    tokens = json.loads((folder / "tokenizer.json").read_text())
    control = {token["id"] for token in tokens["added_tokens"]}
    writer.add_token_list([text for text, _, _ in vocabulary.all_tokens()])
    kinds = gguf.TokenType
    writer.add_token_types(
        [kinds.CONTROL if i in control else kinds.NORMAL for i in range(vocabulary.vocab_size)]
    )
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def interleave_halves(weights: Array, heads: int) -> Array:
    """Rotary embedding pairs row i of a head with row i + half. llama.cpp pairs neighbours."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def _write_tensors(writer: gguf.GGUFWriter, config: dict[str, Any], path: Path) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, tensor in sorted(safetensors.deserialize(path.read_bytes())):
        if tensor["dtype"] != "BF16":
            raise RuntimeError(f"{NAME}: {name} is {tensor['dtype']}, not BF16")
        weights = np.frombuffer(tensor["data"], ml_dtypes.bfloat16).reshape(tensor["shape"])
        if count := heads.get(name.split(".")[-2]):
            weights = interleave_halves(weights, count)
        stored = weights.astype(np.float16 if weights.ndim == 2 else np.float32)
        writer.add_tensor(str(names.get_name(name, (".weight",))), stored)


def _convert(folder: Path, path: Path) -> None:
    config = json.loads((folder / "config.json").read_text())
    writer = gguf.GGUFWriter(path, "llama")
    _write_shape(writer, config)
    _write_tokenizer(writer, folder)
    _write_tensors(writer, config, folder / "model.safetensors")
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def install() -> None:
    if MODEL.exists():
        return
    print(f"installing {NAME} as {MODEL}", file=sys.stderr)
    folder = DATA / "model"
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"):
        try:
            huggingface_hub.hf_hub_download(NAME, name, local_dir=folder)
        except OSError as error:
            raise RuntimeError(f"cannot download {name} of {NAME}: {error}") from error
    halves, quantised = folder / "f16.gguf", folder / "q4_0.gguf"
    _convert(folder, halves)
    output_of(in_root(["llama-quantize", halves, quantised, "Q4_0"]))
    quantised.replace(MODEL)
    shutil.rmtree(folder)
