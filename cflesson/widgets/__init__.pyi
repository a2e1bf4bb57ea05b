from . import explorers as explorers
from . import figures as figures
from .overview import progress as progress
from .practice import practise as practise
