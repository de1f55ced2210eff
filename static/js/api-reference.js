// Draws the OpenAPI schema with Swagger UI.

const domNode = document.getElementById("reference");

window.SwaggerUIBundle({
  domNode,
  url: domNode.dataset.schema,
  deepLinking: false, // it would put a link inside each route's button
  syntaxHighlight: false, // its colours have too little contrast
  docExpansion: "none", // of so many routes it would draw only those in view
  defaultModelsExpandDepth: 0,
  validatorUrl: null, // the default sends the schema's address to swagger.io
});
