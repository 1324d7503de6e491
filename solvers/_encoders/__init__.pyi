from .base import Encoder as Encoder, Offer as Offer
from .cache import remembered_sha256 as remembered_sha256
from .encoding import encode as encode, in_one_space as in_one_space
from .registry import default_encoder as default_encoder, find_encoder as find_encoder, offers as offers
