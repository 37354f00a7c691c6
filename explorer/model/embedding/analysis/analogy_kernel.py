"""The best answer to each of many analogies, in one pass over three rows of cosines."""

import numpy as np

from explorer.model.compute.simd import kernel

_STRETCH = 256


@kernel
def best_answers(
    cosines: np.ndarray,
    given: np.ndarray,
    places: np.ndarray,
    main_rows: np.ndarray,
    answers: np.ndarray,
) -> None:
    """Write into `answers` the word with the highest 3CosAdd score for each analogy.

    Row k of `cosines` belongs to the word given[k], and `places` holds k for each question's a, b
    and c. Those three words are never the answer.
    """
    for question in range(len(places)):
        a = places[question, 0]
        b = places[question, 1]
        c = places[question, 2]
        best = np.float32(-np.inf)
        for start in range(0, len(main_rows), _STRETCH):
            stop = start + _STRETCH
            of_a = cosines[a, start:stop]
            of_b = cosines[b, start:stop]
            of_c = cosines[c, start:stop]
            is_better = False  # this test vectorises, while the search for the best does not
            for at in range(len(of_a)):
                is_better |= of_b[at] - of_a[at] + of_c[at] > best
            for at in range(len(of_a) if is_better else 0):
                score = of_b[at] - of_a[at] + of_c[at]
                word = main_rows[start + at]
                if score > best and word != given[a] and word != given[b] and word != given[c]:
                    best = score
                    answers[question] = word
