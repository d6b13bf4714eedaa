"""Install gdanim into .venv, and write outputs/mtcars.gif."""

from environment import install, python

install(".")
python("-m", "gdanim", "render", "--dataset", "mtcars")
