from tests.outside.frameworks import scenes


class TestScenes(scenes.Scenes):
    framework = "pydantic_ai"
