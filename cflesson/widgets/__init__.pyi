from . import explorers as explorers
from . import figures as figures
from .hand_in_view import hand_in as hand_in
from .progress_view import progress as progress
from .question import practise as practise
from .review_view import review as review
from .upload import upload_ratings as upload_ratings
