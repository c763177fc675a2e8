module.exports = require("./dialect")("typescript");
