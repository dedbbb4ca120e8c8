// three.js, with its controls.
import * as THREE from "three";
import { DragControls } from "three/addons/controls/DragControls.js";
import { FlyControls } from "three/addons/controls/FlyControls.js";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { PointerLockControls } from "three/addons/controls/PointerLockControls.js";
import { TrackballControls } from "three/addons/controls/TrackballControls.js";

Object.assign(window, { THREE: { ...THREE, DragControls, FlyControls, OrbitControls, PointerLockControls, TrackballControls } });
