from mmcls.models import CLASSIFIERS, ImageClassifier


@CLASSIFIERS.register_module()
class SlideClassifier(ImageClassifier):
    pass
