"""The sentence encoder as an 8-bit GGUF file."""

import base64
import json
from pathlib import Path
from typing import Any

import gguf
import numpy as np

from .granite import finish
from .tensors import Tensors

_Q8, _ROWS_AT_ONCE = gguf.GGMLQuantizationType.Q8_0, 16_384
_WORDS = "embeddings.word_embeddings.weight"
_SHARED = {
    "position_embd.weight": "embeddings.position_embeddings.weight",
    "token_types.weight": "embeddings.token_type_embeddings.weight",
    "token_embd_norm.weight": "embeddings.LayerNorm.weight",
    "token_embd_norm.bias": "embeddings.LayerNorm.bias",
}
_OF_A_LAYER = {
    "attn_q": "attention.self.query",
    "attn_k": "attention.self.key",
    "attn_v": "attention.self.value",
    "attn_output": "attention.output.dense",
    "attn_output_norm": "attention.output.LayerNorm",
    "ffn_up": "intermediate.dense",
    "ffn_down": "output.dense",
    "layer_output_norm": "output.LayerNorm",
}


def write_encoder(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_text("utf-8"))
    writer, weights = gguf.GGUFWriter(target, "bert"), Tensors(source / "model.safetensors")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])
    count = _add_vocabulary(writer, json.loads((source / "tokenizer.json").read_text("utf-8")))
    starts = range(0, count, _ROWS_AT_ONCE)
    blocks = [gguf.quantize(weights.read(_WORDS, n, _ROWS_AT_ONCE), _Q8) for n in starts]
    writer.add_tensor("token_embd.weight", np.concatenate(blocks)[:count], raw_dtype=_Q8)
    for name, stored in _SHARED.items():
        writer.add_tensor(name, weights.read(stored))
    for layer in range(config["num_hidden_layers"]):
        for name, stored in _OF_A_LAYER.items():
            for part in ("weight", "bias"):
                tensor = weights.read(f"encoder.layer.{layer}.{stored}.{part}")
                data, kind = (
                    (gguf.quantize(tensor, _Q8), _Q8) if tensor.ndim > 1 else (tensor, None)
                )
                writer.add_tensor(f"blk.{layer}.{name}.{part}", data, raw_dtype=kind)
    finish(writer)


def _add_vocabulary(writer: gguf.GGUFWriter, tokenizer: dict[str, Any]) -> int:
    texts, scores = zip(*tokenizer["model"]["vocab"], strict=True)
    special = {each["id"]: gguf.TokenType.CONTROL for each in tokenizer["added_tokens"]}
    special[tokenizer["model"]["unk_id"]] = gguf.TokenType.UNKNOWN
    writer.add_tokenizer_model("t5")  # llama.cpp's name for a unigram vocabulary
    writer.add_token_list(texts)
    writer.add_token_scores(scores)
    writer.add_token_types([special.get(n, gguf.TokenType.NORMAL) for n in range(len(texts))])
    writer.add_precompiled_charsmap(
        base64.b64decode(tokenizer["normalizer"]["precompiled_charsmap"])
    )
    writer.add_add_space_prefix(True)
    writer.add_remove_extra_whitespaces(True)
    writer.add_bos_token_id(texts.index("<s>"))
    writer.add_eos_token_id(texts.index("</s>"))
    writer.add_unk_token_id(tokenizer["model"]["unk_id"])
    writer.add_add_bos_token(True)
    writer.add_add_eos_token(True)
    return len(texts)
