"""The line that makes a program print enough to be checked, in the student's language."""

import re

_SIGNS = {
    "Java": r"\[[DF]@|\d\.\d+E-?\d|\bjava\b",
    "Python": r"np\.float|array\(|\[ *-?\d|Traceback|>>>|\bpython|\bTrue\b|\bFalse\b",
    "MATLAB": r"(?m)^\w+ =( *$| +-?[\d.e+-]+$)|Columns? \d|^>> |^ {2,}-?\d+\.\d{4}\b|(?i:octave)",
    "C": r"\./a\.out|\bgcc\b|\.exe\b|Process returned",
}
_LOOP = r"(?m)^[ \t]*for ?(\(.*;.*;|\w+ ?= ?1 ?:|[\w, ()]+ in .*:\r?$)"
_WEIGHTS = {
    "Python": 'print("w =", *w, b)  # before training, and after each update',
    "MATLAB": "fprintf('w = %s\\n', mat2str([w(:)' b], 10));  % before training, and after each "
    "update",
    "C": 'printf("w ="); for (int j = 0; j < n; j++) printf(" %.10g", w[j]); '
    'printf(" %.10g\\n", b);  // before training, and after each update',
    "Java": 'System.out.println("w = " + java.util.Arrays.toString(w) + " " + b);  '
    "// before training, and after each update",
}
_BAYES = {
    "Python": 'print("priors", priors, "\\nmeans", means, "\\nvariances", variances, '
    '"\\nposteriors", posteriors)',
    "MATLAB": "priors, means, variances, posteriors  % with no semicolon",
}


def language_of(text: str) -> str:
    """Empty if the output could be any language's."""
    return next((name for name, signs in _SIGNS.items() if re.search(signs, text[:5000])), "")


def looks_like_code(text: str) -> bool:
    """It has a loop, and no sign that it was typed at a prompt or quoted in an error."""
    return bool(re.search(_LOOP, text[:5000])) and not re.search(r">>|Traceback|error:", text)


def print_line(language: str, kind: str) -> str:
    """Where the language is not known, a line for each."""
    lines = _BAYES if kind == "bayes" else _WEIGHTS
    return lines.get(language) or "\n".join(f"{name}: {line}" for name, line in lines.items())
