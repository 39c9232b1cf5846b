"""Merging the adapter into the base model, as an 8-bit GGUF file that llama.cpp runs."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from ....common.tensors import Floats, Tensors

_Q8 = gguf.GGMLQuantizationType.Q8_0
_ROWS_AT_ONCE = 4096  # the embeddings would take 400 MB as floats
_EMBEDDINGS = "model.embed_tokens.weight"


def write_gguf(base: Path, adapter: Path | None, target: Path) -> None:
    """With no adapter, this writes the base model as a general chat model."""
    config = json.loads((base / "config.json").read_text("utf-8"))
    writer = gguf.GGUFWriter(target, "granite")
    _add_shape(writer, config)
    _add_vocabulary(writer, base, config)
    weights = Tensors(base / "model.safetensors")
    starts = range(0, config["vocab_size"], _ROWS_AT_ONCE)
    blocks = [gguf.quantize(weights.read(_EMBEDDINGS, n, _ROWS_AT_ONCE), _Q8) for n in starts]
    writer.add_tensor("token_embd.weight", np.concatenate(blocks), raw_dtype=_Q8)
    del blocks
    writer.add_tensor("output_norm.weight", weights.read("model.norm.weight"))
    factors = Tensors(adapter) if adapter else None
    for layer in range(config["num_hidden_layers"]):
        for name, tensor in _layer(weights, factors, layer, config):
            stored: NDArray[Any] = tensor if tensor.ndim == 1 else gguf.quantize(tensor, _Q8)
            kind = None if tensor.ndim == 1 else _Q8
            writer.add_tensor(f"blk.{layer}.{name}.weight", stored, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _layer(
    weights: Tensors, factors: Tensors | None, layer: int, config: dict[str, Any]
) -> Iterator[tuple[str, Floats]]:
    def read(name: str) -> Floats:
        return weights.read(f"model.layers.{layer}.{name}.weight")

    def merged(part: str, *names: str) -> Floats:
        weight, prefix = np.concatenate([read(name) for name in names]), f"layers.{layer}.{part}"
        if factors and f"{prefix}.up" in factors:
            weight += factors.read(f"{prefix}.up") @ factors.read(f"{prefix}.down")
        return weight

    width = config["hidden_size"]
    queries, shared = np.split(merged("qkv", *(f"self_attn.{x}_proj" for x in "qkv")), [width])
    keys, values = np.split(shared, 2)
    gate, up = np.split(merged("widen", "shared_mlp.input_linear"), 2)
    yield "attn_norm", read("input_layernorm")
    yield "attn_q", _paired(queries, config["num_attention_heads"])
    yield "attn_k", _paired(keys, config["num_key_value_heads"])
    yield "attn_v", values
    yield "attn_output", merged("out", "self_attn.o_proj")
    yield "ffn_norm", read("post_attention_layernorm")
    yield "ffn_gate", gate
    yield "ffn_up", up
    yield "ffn_down", merged("narrow", "shared_mlp.output_linear")


def _paired(weight: Floats, heads: int) -> Floats:
    """llama.cpp rotates neighbouring rows of a head; the original rotates its two halves."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["shared_intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_attention_scale(config["attention_multiplier"])
    writer.add_embedding_scale(config["embedding_multiplier"])
    writer.add_residual_scale(config["residual_multiplier"])
    writer.add_logit_scale(config["logits_scaling"])


def _add_vocabulary(writer: gguf.GGUFWriter, base: Path, config: dict[str, Any]) -> None:
    tokenizer = json.loads((base / "tokenizer.json").read_text("utf-8"))
    tokens = {n: (text, gguf.TokenType.NORMAL) for text, n in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = added["content"], kind
    texts, kinds = zip(*(tokens[number] for number in range(config["vocab_size"])), strict=True)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("dbrx")  # llama.cpp's name for this way of splitting words
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template((base / "chat_template.jinja").read_text("utf-8"))
