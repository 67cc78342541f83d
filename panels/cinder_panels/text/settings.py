"""Settings' names in words. It needs no ImGui, so the command line can use it."""


def title(name: str) -> str:
    return name.removesuffix("_degrees").removesuffix("_db").replace("_", " ").capitalize()
