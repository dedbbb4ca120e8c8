// The libraries that are too small for a file each.
import axios from "axios";
import { cva } from "class-variance-authority";
import { clsx } from "clsx";
import { twJoin, twMerge } from "tailwind-merge";
import * as uuid from "uuid";

const classes = Object.assign((...given: Parameters<typeof clsx>) => clsx(...given), { clsx, cva, twJoin, twMerge });
Object.assign(window, { axios: Object.assign(axios, { default: axios }), uuid: { ...uuid }, tandemClasses: classes });
