module.exports = require("../typescript/dialect")("tsx");
