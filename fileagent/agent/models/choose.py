"""From settings to a model. Each kind is imported only when it is chosen."""

from langchain_core.language_models import BaseChatModel

from ...common.settings import Settings


def load_model(settings: Settings, name: str, parallel_calls: bool = True) -> BaseChatModel:
    source = settings.source_of(name)
    if source == "builtin":
        from ...engine.files import BASE_FILE
        from .builtin.model import BuiltinModel
        from .builtin.weights import builtin_adapter

        adapter = builtin_adapter().ready()
        return BuiltinModel(path=BASE_FILE.ready(), adapter=adapter, timeout=settings.timeout(60))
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
