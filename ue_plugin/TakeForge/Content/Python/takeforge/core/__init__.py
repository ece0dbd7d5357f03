"""The way to the core, a Node process that does all the animation maths. Nothing here imports `unreal`."""
