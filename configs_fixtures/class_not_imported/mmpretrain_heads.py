from mmpretrain.models import LinearClsHead
from mmpretrain.registry import MODELS


@MODELS.register_module()
class BreedHead(LinearClsHead):
    pass
