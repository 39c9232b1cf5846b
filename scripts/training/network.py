"""The base model's forward pass with LoRA factors, in plain torch."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from .frozen import AdaptedProduct, product_with

RANK = 16
FIRST_ADAPTED_LAYER = 4  # the layers below need no backward pass
LIKELY_TOKENS = 48  # the rest of the vocabulary adds next to nothing to the gradient


class Linear(nn.Module):
    def __init__(self, weight: Tensor, adapted: bool) -> None:
        super().__init__()
        self.product, self.adapted = product_with(weight), adapted
        if adapted:
            self.transposed_product = product_with(weight.T)
            self.down = nn.Parameter(torch.randn(RANK, weight.shape[1]) / weight.shape[1] ** 0.5)
            self.up = nn.Parameter(torch.zeros(weight.shape[0], RANK))

    def forward(self, rows: Tensor) -> Tensor:
        if self.adapted:
            return AdaptedProduct.apply(rows, self.down, self.up, self)
        return self.product(rows)


class Layer(nn.Module):
    def __init__(self, weights: dict[str, Tensor], number: int, config: dict) -> None:
        super().__init__()

        def weight(name: str) -> Tensor:
            return weights[f"model.layers.{number}.{name}.weight"].float()

        adapted = number >= FIRST_ADAPTED_LAYER
        self.config = config
        self.norms = weight("input_layernorm"), weight("post_attention_layernorm")
        self.qkv = Linear(torch.cat([weight(f"self_attn.{x}_proj") for x in "qkv"]), adapted)
        self.out = Linear(weight("self_attn.o_proj"), adapted)
        self.widen = Linear(weight("shared_mlp.input_linear"), adapted)
        self.narrow = Linear(weight("shared_mlp.output_linear"), adapted)

    def forward(self, state: Tensor, batch: int, cos: Tensor, sin: Tensor) -> Tensor:
        config = self.config
        heads, shared = config["num_attention_heads"], config["num_key_value_heads"]
        mixed = self.qkv(normalize(state, self.norms[0], config))
        mixed = mixed.view(batch, len(cos), heads + 2 * shared, -1).transpose(1, 2)
        turning, values = mixed.split([heads + shared, shared], dim=1)
        turning = turning * cos + turning.roll(turning.shape[-1] // 2, -1) * sin
        queries, keys = turning.split([heads, shared], dim=1)
        seen = functional.scaled_dot_product_attention(
            queries,
            keys,
            values,
            is_causal=True,
            scale=config["attention_multiplier"],
            enable_gqa=True,
        )
        share = config["residual_multiplier"]
        state = state.add(self.out(seen.transpose(1, 2).reshape(state.shape)), alpha=share)
        gate, value = self.widen(normalize(state, self.norms[1], config)).chunk(2, dim=-1)
        return state.add(self.narrow(functional.silu(gate) * value), alpha=share)


def normalize(state: Tensor, weight: Tensor, config: dict) -> Tensor:
    return functional.rms_norm(state, weight.shape, weight, config["rms_norm_eps"])


class Network(nn.Module):
    def __init__(self, base: Path) -> None:
        super().__init__()
        self.config = json.loads((base / "config.json").read_text())
        weights = load_file(base / "model.safetensors")
        self.embeddings = weights["model.embed_tokens.weight"]
        self.head = product_with(self.embeddings)
        self.norm = weights["model.norm.weight"].float()
        count = self.config["num_hidden_layers"]
        self.layers = nn.ModuleList(Layer(weights, number, self.config) for number in range(count))

    def loss(self, tokens: Tensor, learned: Tensor) -> Tensor:
        """Sum the cross-entropy of the tokens that `learned` marks."""
        config, inputs = self.config, tokens[:, :-1]
        size = config["hidden_size"] // config["num_attention_heads"]
        speeds = config["rope_theta"] ** -(torch.arange(0, size, 2) / size)
        angles = torch.arange(inputs.shape[1])[:, None] * speeds
        cos, sin = angles.cos().repeat(1, 2), torch.cat([-angles.sin(), angles.sin()], dim=1)
        state = self.embeddings[inputs.flatten()].float() * config["embedding_multiplier"]
        for layer in self.layers:
            state = layer(state, len(tokens), cos, sin)
        marked = learned[:, 1:].flatten()
        wanted = tokens[:, 1:].flatten()[marked]
        state = normalize(state[marked], self.norm, config) / config["logits_scaling"]
        with torch.no_grad():
            scores = self.head(state)
            scores[torch.arange(len(wanted)), wanted] = torch.inf  # puts the right token first
            likely = scores.topk(LIKELY_TOKENS).indices
        scores = (self.embeddings[likely].float() @ state[:, :, None])[:, :, 0]
        return -scores.log_softmax(-1)[:, 0].sum()
