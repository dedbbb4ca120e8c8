// Its controls add themselves to this global, so it is set before they run.
import * as THREE from "three-r128";

Object.assign(window, { THREE: { ...THREE } });
