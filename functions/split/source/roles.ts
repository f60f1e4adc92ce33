/** What a manifest's columns are called. */

/** As the value of --group-column or --split-column, leaves that column unread. */
export const NO_COLUMN = "none";

export const USUAL_NAMES = {
  id: "id track_id file_id sample_id example_id record_id row_id",
  path: "path file file_path file_name audio audio_path audio_file audio_filename image image_path image_file uri",
  notes: "notes notes_path notes_file midi midi_path midi_file midi_filename jams jams_path",
  contours: "contours contours_path contours_file f0 f0_path f0_file",
  label: "label label_name class_name class category species target",
  group: "group group_id",
  split: "split ml_use data_split subset set partition",
};

/** Names that suggest a group. They are only pointed out, since to group by one is the user's choice. */
export const LIKELY_GROUP =
  /^(patient|subject|participant|individual|donor|speaker|performer|player|singer|artist|piece|song|recording|session|site)(id|name)?$/;
