"""Ships models/ as focused.models, which pyproject.toml cannot say. scrapyd-deploy runs this file too."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["focused", "focused.*"]), "focused.models"],
    package_dir={"focused.models": "models"},
    package_data={"": ["py.typed", "templates/**/*", "static/**/*", "locale/*.mo"], "focused.models": ["**/*"]},
    exclude_package_data={"": ["*.pyc"]},
)
