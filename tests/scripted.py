"""The stand-in models, with control over which takes fail and what the ear reports.

Random weights say nothing and hear nonsense, so tests of retries script those two outcomes.
"""

from mkdocs_vachaka.ear.recogniser import Recogniser
from mkdocs_vachaka.voices.vagdhenu.voice import Vagdhenu


class Script:
    """`transcripts` maps (text, seed) to what is heard, by default the text itself."""

    def __init__(self, monkeypatch, options):
        self.options = options
        self.transcripts = {}
        self.silent = set()
        self.batches = []
        self.heard = []
        render, listen = Vagdhenu.render, Recogniser.listen
        seeds_by_length = {}

        def scripted_render(voice, requests):
            self.batches.append([(request.text, request.seed) for request in requests])
            for request, sound in render(voice, requests):
                # The length tells the ear which try this is.
                audio = sound.audio[: len(sound.audio) // 200 * 200 - 200 + request.seed]
                seeds_by_length[request.text, len(audio)] = request.seed
                silent = (request.text, request.seed) in self.silent
                yield request, None if silent else type(sound)(audio)

        def scripted_listen(ear, clips):
            tries = [(c.text, seeds_by_length.get((c.text, len(c.audio)))) for c in clips]
            self.heard += tries
            return [
                hearing._replace(transcript=self.transcripts.get(one, one[0]))
                for one, hearing in zip(tries, listen(ear, clips), strict=True)
            ]

        monkeypatch.setattr(Vagdhenu, "render", scripted_render)
        monkeypatch.setattr(Recogniser, "listen", scripted_listen)

    @property
    def rendered(self):
        return [one for batch in self.batches for one in batch]
