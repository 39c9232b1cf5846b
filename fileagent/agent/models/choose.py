"""From settings to a model. Each kind is imported only when it is chosen."""

from langchain_core.language_models import BaseChatModel

from ...common.settings import Settings


def load_model(settings: Settings, name: str, parallel_calls: bool = True) -> BaseChatModel:
    source = settings.source_of(name)
    if source == "builtin":
        from .builtin.model import BuiltinModel
        from .builtin.weights import ready_model

        return BuiltinModel(path=ready_model(), timeout=settings.timeout(60))
    if source == "gguf":
        from .gguf import GgufModel, gguf_path

        path = gguf_path(name)
        return GgufModel(path=path, name=path.name, timeout=settings.timeout(900))
    from .endpoint import endpoint_model

    return endpoint_model(
        settings.base_url,
        name,
        settings.api_key,
        extra_body=settings.extra_body,
        parallel_calls=parallel_calls,
        timeout=settings.timeout(120),
    )
