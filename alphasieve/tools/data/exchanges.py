"""The exchanges, as symbols and people name them, and the calendar that each one keeps."""

import re
from datetime import time

from alphasieve.schemas.venue import EXCHANGE_MARKETS, VENUES, Venue
from alphasieve.tools.data.sessions import exchange_calendar

# A calendar's code and zone; then the endings of its symbols at Yahoo, EODHD and Stooq, its
# indices, and its other names. The zone is here because building a calendar takes up to a second.
_STOCK_EXCHANGES = """
    XBOM Asia/Kolkata .NS .BO .NSE .BSE ^NSEI ^NSEBANK ^BSESN NSE BSE XNSE
    XTKS Asia/Tokyo .T .JP .TSE ^N225 JPX TYO TOKYO XJPX
    XHKG Asia/Hong_Kong .HK ^HSI ^HSCE HKEX SEHK HKSE HK
    XKRX Asia/Seoul .KS .KQ .KO ^KS11 KRX KOSPI KOSDAQ
    XSES Asia/Singapore .SI ^STI SGX
    XKLS Asia/Kuala_Lumpur .KL .KLSE ^KLSE KLSE MYX BURSA
    XBKK Asia/Bangkok .BK SET
    XIDX Asia/Jakarta .JK ^JKSE IDX
    XPHS Asia/Manila .PS .PSE PSE
    XKAR Asia/Karachi .KA .KAR PSX
    XASX Australia/Sydney .AX .AU ^AXJO ^AORD ASX
    XNZE Pacific/Auckland .NZ ^NZ50 NZX
    XSAU Asia/Riyadh .SR .SAU ^TASI TADAWUL SAUDI
    XTAE Asia/Tel_Aviv .TA TASE
    XDFM Asia/Dubai .AE DFM
    XIST Europe/Istanbul .IS BIST
    XJSE Africa/Johannesburg .JO .JSE JSE
    XLON Europe/London .L .IL .LSE .UK ^FTSE ^FTMC LSE LON
    XETR Europe/Berlin .DE .XETRA ^GDAXI ^MDAXI ^STOXX50E XETRA
    XFRA Europe/Berlin .F FWB
    XSTU Europe/Berlin .SG .STU
    XDUS Europe/Brussels .DU
    XHAM Europe/Brussels .HM
    XPAR Europe/Paris .PA ^FCHI ^N100 EURONEXT EPA
    XAMS Europe/Amsterdam .AS ^AEX AMS
    XBRU Europe/Brussels .BR ^BFX EBR
    XLIS Europe/Lisbon .LS
    XDUB Europe/Dublin .IR
    XMIL Europe/Rome .MI MIL BIT
    XMAD Europe/Madrid .MC ^IBEX BME
    XSWX Europe/Zurich .SW .VX ^SSMI SIX
    XWBO Europe/Vienna .VI ^ATX VIE
    XSTO Europe/Stockholm .ST ^OMX OMXSTO
    XCSE Europe/Copenhagen .CO OMXCOP
    XHEL Europe/Helsinki .HE OMXHEX
    XOSL Europe/Oslo .OL OSL
    XICE Atlantic/Reykjavik .IC
    XTAL Europe/Tallinn .TL
    XRIS Europe/Riga .RG
    XLIT Europe/Vilnius .VS
    XWAR Europe/Warsaw .WA .WAR GPW WSE
    XPRA Europe/Prague .PR
    XBUD Europe/Budapest .BD .BUD
    XBSE Europe/Bucharest .RO BVB
    ASEX Europe/Athens .AT ATHEX
    XMOS Europe/Moscow .ME .MCX MOEX
    BVMF America/Sao_Paulo .SA ^BVSP B3 BOVESPA BMFBOVESPA
    XMEX America/Mexico_City .MX ^MXX BMV
    XBUE America/Argentina/Buenos_Aires .BA ^MERV BYMA
    XSGO America/Santiago .SN ^IPSA
"""
_FUTURES_EXCHANGES = {
    "CMES .CME .CBT .NYM .CMX CME CBOT NYMEX COMEX GLOBEX XCME": Venue(
        market="futures", timezone="America/Chicago", calendar="CMES", day_ends=time(17)
    ),
    "IEPA .NYB ICE ICEUS NYBOT": Venue(
        market="futures", timezone="America/New_York", calendar="IEPA", day_ends=time(20)
    ),
    "XEUR .EX EUREX": Venue(market="futures", timezone="Europe/Berlin", calendar="XEUR"),
    # The library has only the daytime hours of Cboe's futures, which trade all night.
    "XCBF CFE": VENUES["futures"],
}
_KNOWN = {
    **{name: VENUES[market] for name, market in EXCHANGE_MARKETS.items()},
    **{venue.calendar: venue for venue in VENUES.values() if venue.calendar},
    "XSHE": VENUES["china"],
    **{name: venue for names, venue in _FUTURES_EXCHANGES.items() for name in names.split()},
    **{
        name: Venue(market="generic", timezone=zone, calendar=code)
        for code, zone, *names in map(str.split, _STOCK_EXCHANGES.strip().splitlines())
        for name in (code, *names)
    },
}
EXCHANGE_NAMES = tuple(name for name in _KNOWN if name[0] not in ".^")

# As TradingView and Futu write them: NSE:INFY and HK.00700.
_PREFIX = re.compile(r"(\w+):|(HK)\.\d")
_STOOQ_FUTURES = re.compile(r"\w\w?\.F")


def listed_exchange(name: str | None) -> Venue | None:
    """The venue of an exchange that is in the table above. This needs no calendar."""
    return _KNOWN.get((name or "").strip().upper())


def named_exchange(name: str | None) -> Venue | None:
    """The venue of an exchange, by a usual name or by any code of exchange-calendars."""
    if not name or listed_exchange(name):
        return listed_exchange(name)
    import exchange_calendars

    if (name := name.strip().upper()) not in exchange_calendars.get_calendar_names():
        return None
    code = exchange_calendars.resolve_alias(name)
    zone = str(exchange_calendar(code).tz)
    return _KNOWN.get(code) or Venue(market="generic", timezone=zone, calendar=code)


def exchange_in(symbol: str) -> Venue | None:
    """The venue that a symbol names, as `7203.T`, `NSE:INFY` and `^FTSE` do."""
    # Brokers add small letters to their own symbols, as in US500.f.
    word = symbol.upper() if symbol.islower() else symbol
    if prefix := _PREFIX.match(word):
        return _KNOWN.get(prefix[1] or prefix[2])
    stem, dot, ending = word.rpartition(".")
    if stem and not _STOOQ_FUTURES.fullmatch(word):
        return _KNOWN.get(dot + ending)
    return _KNOWN.get(word) if word.startswith("^") else None
