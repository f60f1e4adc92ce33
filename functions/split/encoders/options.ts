import { z } from "zod";
import { option } from "../../../shared/define/options.js";

export const imageOptions = {
  maxSide: option(z.int().min(8).optional(), {
    description: "Shrink images to at most this many pixels a side, keeping their shape.",
  }),
  resize: option(
    z
      .string()
      .regex(/^[1-9]\d{0,3}[xX×][1-9]\d{0,3}$/, "a width and a height, as in 224x224")
      .optional(),
    { description: "Scale images to cover this width and height, and cut out the middle.", placeholder: "WxH" },
  ),
};

export const tableOptions = {
  columnTypes: option(
    z.array(z.string().regex(/^.+:\s*(int64|float|text|skip)$/, "a list such as zip:text,price:float")).default([]),
    {
      description: "Columns' types, in place of those that their values suggest: int64, float, text or skip.",
      placeholder: "NAME:TYPE,...",
    },
  ),
};
