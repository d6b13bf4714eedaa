"""The words of the course index, in each language that figures have."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Words:
    contents: str
    play: str
    pause: str
    copy: str
    copied: str
    download: str  # {} is the format
    not_built: str


WORDS = {
    "en": Words(
        contents="Figures",
        play="Play",
        pause="Pause",
        copy="Copy command",
        copied="Copied",
        download="Download {}",
        not_built="Not built yet.",
    ),
    "pt": Words(
        contents="Figuras",
        play="Reproduzir",
        pause="Pausar",
        copy="Copiar comando",
        copied="Copiado",
        download="Baixar {}",
        not_built="Ainda não gerada.",
    ),
    "de": Words(
        contents="Abbildungen",
        play="Abspielen",
        pause="Anhalten",
        copy="Befehl kopieren",
        copied="Kopiert",
        download="{} herunterladen",
        not_built="Noch nicht erzeugt.",
    ),
}
