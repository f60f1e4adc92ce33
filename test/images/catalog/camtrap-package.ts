const resources = ["deployments", "media", "observations"].map((name) => ({ name, path: `${name}.csv` }));
export const at = (seconds: string) => `2020-05-30T10:00:${seconds}Z`;
export const PACKAGE = {
  "datapackage.json": JSON.stringify({ description: "A survey of two ponds. ".repeat(8), resources }),
  "deployments.csv": "deploymentID,locationID\nd1,pond\nd2,NA",
  "media.csv": `mediaID,deploymentID,timestamp,filePath,fileMediatype
    m1,d1,2020-05-30T12:00:00+02:00,start.jpg,image/jpeg
    m2,d1,${at("05")},own.jpg,image/jpeg
    m3,d1,${at("20")},end.jpg,image/jpeg
    m4,d1,${at("21")},after.jpg,image/jpeg
    m5,d2,${at("05")},both.jpg,image/jpeg
    m6,d1,${at("06")},clip.mp4,video/mp4
    m7,d2,2020-05-30 10:00:30,unnamed.jpg,image/jpeg`,
  "observations.csv": `deploymentID,mediaID,eventID,eventStart,eventEnd,observationLevel,observationType,scientificName
    d1,,e1,${at("00")},${at("20")},event,animal,Vulpes vulpes
    d1,,e2,${at("10")},${at("12")},event,human,Homo sapiens
    d1,m2,,${at("05")},${at("05")},media,blank,
    d2,,e3,${at("00")},${at("09")},event,animal,Ardea
    d2,,e3,${at("00")},${at("09")},event,animal,Anas
    d2,,e4,${at("30")},${at("30")},event,animal,NA`,
};
