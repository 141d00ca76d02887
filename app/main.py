"""What `panel serve app` runs, once for each visitor."""

import panel as pn

from boundary_lab.hosts.server.page import open_page

if pn.state.curdoc is not None:
    open_page(pn.state.curdoc)
