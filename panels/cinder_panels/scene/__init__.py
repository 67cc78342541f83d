"""Building the scene: the Outliner, Inspector and Layers panels, and the tools in the viewport."""

from cinder_panels.scene.inspector import InspectorPanel
from cinder_panels.scene.layers import LayersPanel
from cinder_panels.scene.outliner import OutlinerPanel
from cinder_panels.scene.tools import SceneTools

__all__ = ["InspectorPanel", "LayersPanel", "OutlinerPanel", "SceneTools"]
