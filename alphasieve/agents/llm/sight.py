"""What a model may see of the data's identity."""

import re

from alphasieve.agents.lab import Lab
from alphasieve.prompts.blindfold import Blindfold, ClearSight
from alphasieve.schemas.trace import Trace
from alphasieve.tools.brief.phrases import NICKNAMES
from alphasieve.tools.formulas import FUNCTIONS

_FEW_SYMBOLS = 30
_COMPANY_FORM = re.compile(
    r"(?:[ ,]+(?:inc|corp|corporation|co|company|ltd|limited|plc|holdings?|group|class [a-c]|"
    r"common stock|&)\.?)+$",
    re.IGNORECASE,
)


def sight_for(lab: Lab, trace: Trace) -> ClearSight:
    if not lab.request.blind:
        return ClearSight()
    market, data = lab.execution.research, lab.ground.environment
    references = sorted(market.references)
    known = (*data.symbols, *references)
    strategies = [e.strategy for e in trace.history] + [d.strategy for d in trace.pending]
    named = [lab.ground.brief.symbols, references, *(s.symbols or () for s in strategies), known]
    nicknames = {
        pattern: symbol
        for pattern, symbols in NICKNAMES.items()
        for symbol in symbols
        if symbol in known
    }
    for symbol in known:
        if (profile := market.profiles.get(symbol)) and profile.name:
            names = dict.fromkeys([profile.name, _COMPANY_FORM.sub("", profile.name)])
            # As written: Target and Gap are companies, and target and gap are not.
            nicknames |= {f"(?-i:{re.escape(name)})": symbol for name in names if name}
    return Blindfold(
        market.name,
        data.symbols,
        references,
        in_play={s for some in named if len(some) <= _FEW_SYMBOLS for s in some if s in known},
        nicknames=nicknames,
        vocabulary={*FUNCTIONS, *market.fields},
    )
