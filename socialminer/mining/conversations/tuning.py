"""The tuned values of the analysis of conversations. To change one of these defaults, raise ALGORITHM_VERSION."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, NonNegativeInt, PositiveInt

Share = Annotated[float, Field(gt=0, lt=1)]


class _Checked(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", validate_default=True, allow_inf_nan=False)


class WordSettings(_Checked):
    most_terms: PositiveInt = 30_000
    signature_words: PositiveInt = 6  # A run of so many words is a signature
    signature_uses: Annotated[int, Field(ge=2)] = 3  # if one writer uses it so often.
    mixed: PositiveInt = 3  # Distinct stop words of another language that show a message to be partly in it.
    short: NonNegativeInt = 10  # Words in the mean message, stop words apart. The paper's simulation fails below 20.


class ClassicSettings(_Checked):
    """The paper's method: PARAFAC by alternating least squares."""

    rank: PositiveInt = 25
    min_documents: PositiveInt = 10  # That use a term.
    most_starts: PositiveInt = 10
    restart_budget: NonNegativeInt = 500_000  # Cells; a small tensor can afford more starts.
    iterations: PositiveInt = 50
    tolerance: NonNegativeFloat = 1e-6  # It has converged once an iteration changes the fit by less.


class ThemeSettings(_Checked):
    """The default method: Poisson PARAFAC of the words that stand out, started by NMF."""

    deviations: NonNegativeFloat = 2.5  # How far above its expected count a word must be.
    most_themes: PositiveInt = 20
    spare: NonNegativeInt = 5  # Candidates beyond those needed, since some turn out alike.
    most_profiles: PositiveInt = 30_000
    # In the simulations, chance themes stay within 0.7 of the noise level, and real ones clear it by 1.6.
    above_noise: NonNegativeFloat = 1.0
    alike: Share = 0.75  # The cosine from which two themes are one.
    slight: Share = 0.04  # Of the median theme's weight. The everyday factor has taken over such a theme's words.
    word_rounds: PositiveInt = 6  # That share out each row by its words alone.
    rounds: PositiveInt = 15  # That then fit all modes.
    tolerance: Share = 0.01  # It has converged if the last round moved less of the weight between themes.
    belonging: Share = 0.3  # Of a message, which a theme must explain to claim it.


class CommunitySettings(_Checked):
    dimensions: PositiveInt = 100
    people_weight: NonNegativeFloat = 1.4  # Of each of the two descriptions by people, against the thread's own words.
    neighbours: Annotated[int, Field(ge=2)] = 30  # A thread is one of its own.
    shared_weight: NonNegativeFloat = 0.5  # Of the people whom two groups share, against the ties of their threads.
    most_threads: PositiveInt = 12_000  # Finding neighbours is quadratic. The others join the closest group.
    most_communities: PositiveInt = 12
    per_piece: PositiveInt = 5  # The fewest threads worth a group of their own.
    leak: Share = 0.08  # A group that sends this much of its ties to one other group is part of it.


class Tuning(_Checked):
    words: WordSettings = WordSettings()
    classic: ClassicSettings = ClassicSettings()
    themes: ThemeSettings = ThemeSettings()
    communities: CommunitySettings = CommunitySettings()
    hits_steps: PositiveInt = 199  # After the first, which only counts the replies received.


DEFAULTS = Tuning()
