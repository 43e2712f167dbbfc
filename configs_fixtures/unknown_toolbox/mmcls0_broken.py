# Named only classes of their own, with no script in sight that shows the toolbox.
# not trained: its classes and its script are not there
model = dict(type='SlideNet', outputs=4)  # expect: unknown-toolbox (warning)
data = dict(train=dict(type='SlideDataset'))
