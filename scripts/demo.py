"""Install gdanim into .venv, and write outputs/mtcars.gif."""

from environment import Environment

environment = Environment()
environment.install("--editable", ".")
environment.run("gdanim", "render", "--dataset", "mtcars")
