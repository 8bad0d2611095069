"""The main job: edit rates and productivity gains by match band."""
