document.body.append("Dược thư");
