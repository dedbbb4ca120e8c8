// React, under the names that its CDN builds use.
import PropTypes from "prop-types";
import React from "react";
import * as ReactJsx from "react/jsx-runtime";
import ReactDOM from "react-dom";
import ReactIs from "react-is";

Object.assign(window, { React, ReactDOM, ReactIs, ReactJsx, PropTypes });
