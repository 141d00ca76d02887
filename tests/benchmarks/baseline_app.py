"""The plain way to build this: a Panel slider that refits scikit-learn on a 200² grid at each move."""

import numpy as np
import panel as pn
from bokeh.plotting import figure
from sklearn.datasets import make_moons
from sklearn.neighbors import KNeighborsClassifier

x, y = make_moons(200, noise=0.3, random_state=0)
cells = np.stack(np.meshgrid(np.linspace(-2, 3, 200), np.linspace(-1.5, 2, 200)), axis=-1).reshape(-1, 2)


def regions(k):
    return {"image": [KNeighborsClassifier(k).fit(x, y).predict(cells).reshape(200, 200).astype(np.uint8)]}


plot = figure(x_range=(-2, 3), y_range=(-1.5, 2), width=600, height=520)
image = plot.image(image="image", x=-2, y=-1.5, dw=5, dh=3.5, palette=["#bcd", "#fdb"], source=regions(7))
plot.scatter(x[:, 0], x[:, 1], color=np.where(y, "orange", "blue"))
slider = pn.widgets.IntSlider(label="k", start=1, end=101, step=2, value=7)
slider.param.watch(lambda event: image.data_source.data.update(regions(event.new)), "value")
pn.Column(slider, plot).servable()
