from mmcls.models import HEADS, LinearClsHead


@HEADS.register_module()
class PetHead(LinearClsHead):
    pass
