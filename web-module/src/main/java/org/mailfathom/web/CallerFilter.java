package org.mailfathom.web;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.annotation.WebFilter;
import java.io.IOException;
import org.mailfathom.access.Caller;
import org.mailfathom.access.CallerBinding;

/** Makes the credential that was let in the caller of the request's thread. */
@WebFilter("/*")
public class CallerFilter implements Filter {

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        CallerBinding binding =
                request.getAttribute(Authentication.CREDENTIAL) instanceof Caller caller ? caller.bind() : null;
        try (binding) {
            chain.doFilter(request, response);
        }
    }
}
