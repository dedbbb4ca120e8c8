// three.js as it was when a page could load it by a plain script. Its lights and colours have changed since.
import "../three-r128";
import "three-r128/examples/js/controls/DragControls.js";
import "three-r128/examples/js/controls/FlyControls.js";
import "three-r128/examples/js/controls/OrbitControls.js";
import "three-r128/examples/js/controls/PointerLockControls.js";
import "three-r128/examples/js/controls/TrackballControls.js";
