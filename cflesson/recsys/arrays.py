"""Type aliases for the arrays that the library takes and passes around."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = "csr_array[np.float64]"
Numbers: TypeAlias = "Sequence[float] | Floats | pd.Series | Mapping[Hashable, float]"
