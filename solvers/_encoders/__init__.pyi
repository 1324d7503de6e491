from .base import Encoder as Encoder, Offer as Offer
from .cache import remembered_sha256 as remembered_sha256
from .disk_use import (
    CACHES as CACHES,
    CacheUse as CacheUse,
    cache_uses as cache_uses,
    clear_cache as clear_cache,
)
from .encoding import encode as encode, in_one_space as in_one_space
from .languages import UNSPACED_ALPHABETS as UNSPACED_ALPHABETS, is_english as is_english
from .minilm import MiniLM as MiniLM
from .multilingual import Multilingual as Multilingual
from .registry import (
    default_encoder as default_encoder,
    find_encoder as find_encoder,
    offers as offers,
    recipe_of as recipe_of,
)
from .tfidf import Ngrams as Ngrams
