grant view server state to [loader];
GO
