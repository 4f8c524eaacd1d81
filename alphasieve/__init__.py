"""An autonomous quant researcher that does not fool itself.

The names in `__all__` are the public API. They are listed in `__init__.pyi`, and each is imported
when it is first used.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
