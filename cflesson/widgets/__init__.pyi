from . import explorers as explorers
from . import figures as figures
from .progress_view import progress as progress
from .question import practise as practise
from .upload import upload_ratings as upload_ratings
